(class_definition name: (_) @name) @type
(class_definition superclasses: (_) @supers)
(function_definition name: (_) @name) @function
(module (expression_statement (assignment left: (identifier) @name) @field))
(class_definition body: (block (expression_statement (assignment left: (identifier) @name) @field)))
(assignment left: (attribute object: (identifier) @_self attribute: (_) @name) (#eq? @_self "self")) @attribute
; locals
(parameters (identifier) @parameter)
(typed_parameter (identifier) @parameter)
(default_parameter name: (identifier) @parameter)
(typed_default_parameter name: (identifier) @parameter)
(list_splat_pattern (identifier) @parameter)
(dictionary_splat_pattern (identifier) @parameter)
(lambda_parameters (identifier) @variable)
(assignment left: (identifier) @variable)
(pattern_list (identifier) @variable)
(tuple_pattern (identifier) @variable)
(for_statement left: (identifier) @variable)
(for_in_clause left: (identifier) @variable)
(as_pattern_target (identifier) @variable)
(named_expression name: (identifier) @variable)
