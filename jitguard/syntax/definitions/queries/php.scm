(namespace_definition name: (_) @package)
[(class_declaration name: (_) @name) (interface_declaration name: (_) @name) (trait_declaration name: (_) @name)
 (enum_declaration name: (_) @name)] @type
[(base_clause) (class_interface_clause) (use_declaration)] @supers
[(function_definition name: (_) @name) (method_declaration name: (_) @name)] @function
[(property_declaration (property_element name: (_) @name)) (const_declaration (const_element . (name) @name))] @field
; locals
(simple_parameter name: (_) @parameter)
(assignment_expression left: (variable_name) @variable)
(foreach_statement (_) (variable_name) @variable)
(pair (variable_name) @variable)
