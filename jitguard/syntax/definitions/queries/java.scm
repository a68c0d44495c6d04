(package_declaration [(identifier) (scoped_identifier)] @package)
[(class_declaration name: (_) @name) (interface_declaration name: (_) @name) (enum_declaration name: (_) @name)
 (record_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @type
[(superclass) (super_interfaces) (extends_interfaces)] @supers
[(method_declaration name: (_) @name) (constructor_declaration name: (_) @name)] @function
[(field_declaration (variable_declarator name: (_) @name)) (constant_declaration (variable_declarator name: (_) @name))
 (enum_constant name: (_) @name)] @field
; locals
(formal_parameter name: (_) @parameter)
(spread_parameter (variable_declarator name: (_) @parameter))
(local_variable_declaration (variable_declarator name: (_) @variable))
(enhanced_for_statement name: (_) @variable)
(catch_formal_parameter name: (_) @variable)
(resource name: (_) @variable)
(lambda_expression parameters: (identifier) @variable)
(inferred_parameters (identifier) @variable)
