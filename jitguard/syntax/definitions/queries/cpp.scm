(class_specifier name: (_) @name body: (_)) @type
(base_class_clause) @supers
(function_definition declarator: [
  (function_declarator declarator: [(field_identifier) (qualified_identifier)] @name)
  (pointer_declarator (function_declarator declarator: [(field_identifier) (qualified_identifier)] @name))
  (reference_declarator (function_declarator declarator: (_) @name))]) @function
(field_declaration declarator: (function_declarator declarator: (field_identifier) @name)) @function
; locals
(reference_declarator (identifier) @parameter)
(optional_parameter_declaration declarator: (identifier) @parameter)
(for_range_loop declarator: (identifier) @variable)
