(field_definition property: (_) @name value: (arrow_function body: (_) @body)) @function
(field_definition property: (_) @name) @field
; locals
(formal_parameters (identifier) @parameter)
(assignment_pattern left: (identifier) @parameter)
