[(struct_item name: (_) @name) (enum_item name: (_) @name) (trait_item name: (_) @name)
 (type_item name: (_) @name)] @type
(impl_item type: [(type_identifier) @name (generic_type type: (_) @name)]) @type
(impl_item trait: (_) @supers)
(trait_item bounds: (_) @supers)
[(function_item name: (_) @name) (function_signature_item name: (_) @name)] @function
[(field_declaration name: (_) @name) (enum_variant name: (_) @name) (const_item name: (_) @name)
 (static_item name: (_) @name)] @field
; locals
(parameter pattern: (identifier) @parameter)
(let_declaration pattern: (identifier) @variable)
(tuple_pattern (identifier) @variable)
(tuple_struct_pattern type: (_) (identifier) @variable)
(for_expression pattern: (identifier) @variable)
(closure_parameters (identifier) @variable)
