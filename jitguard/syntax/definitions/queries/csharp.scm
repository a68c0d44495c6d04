[(namespace_declaration name: (_) @package) (file_scoped_namespace_declaration name: (_) @package)]
[(class_declaration name: (_) @name) (interface_declaration name: (_) @name) (struct_declaration name: (_) @name)
 (enum_declaration name: (_) @name) (record_declaration name: (_) @name)] @type
(base_list) @supers
[(method_declaration name: (_) @name) (constructor_declaration name: (_) @name)
 (local_function_statement name: (_) @name)] @function
[(field_declaration (variable_declaration (variable_declarator name: (_) @name)))
 (property_declaration name: (_) @name) (enum_member_declaration name: (_) @name)] @field
; locals
(parameter name: (_) @parameter)
(variable_declarator name: (_) @variable)
(foreach_statement left: (identifier) @variable)
(catch_declaration name: (_) @variable)
