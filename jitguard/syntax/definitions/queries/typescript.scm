[(abstract_class_declaration name: (_) @name) (interface_declaration name: (_) @name)
 (enum_declaration name: (_) @name) (type_alias_declaration name: (_) @name)] @type
(extends_type_clause) @supers
[(method_signature name: (_) @name) (abstract_method_signature name: (_) @name)] @function
(public_field_definition name: (_) @name value: (arrow_function body: (_) @body)) @function
[(public_field_definition name: (_) @name) (property_signature name: (_) @name)] @field
; locals
(required_parameter pattern: (identifier) @parameter)
(optional_parameter pattern: (identifier) @parameter)
