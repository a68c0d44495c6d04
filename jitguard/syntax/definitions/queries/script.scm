(class_declaration name: (_) @name) @type
(class_heritage) @supers
[(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)
 (method_definition name: (_) @name)] @function
(variable_declarator name: (identifier) @name
  value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @function
(pair key: (property_identifier) @name
  value: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @function
(assignment_expression left: (member_expression property: (_) @name)
  right: [(function_expression body: (_) @body) (arrow_function body: (_) @body)]) @function
(variable_declarator name: (identifier) @name value: [(object) @literal (assignment_expression right: (object) @literal)])
  @type
(variable_declarator name: (identifier) @name) @field
(assignment_expression left: (member_expression object: (this) property: (_) @name)) @attribute
; locals
(arrow_function parameter: (identifier) @parameter)
(rest_pattern (identifier) @parameter)
(variable_declarator name: (identifier) @variable)
(array_pattern (identifier) @variable)
(pair_pattern value: (identifier) @variable)
(for_in_statement left: (identifier) @variable)
(catch_clause parameter: (identifier) @variable)
