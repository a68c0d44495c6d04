(type_spec name: (_) @name) @type
(field_declaration !name type: (_) @supers)
[(function_declaration name: (_) @name) (method_elem name: (_) @name)] @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @function
[(field_declaration name: (_) @name) (var_spec name: (identifier) @name) (const_spec name: (identifier) @name)] @field
; locals
(parameter_declaration name: (_) @parameter)
(variadic_parameter_declaration name: (_) @parameter)
(short_var_declaration left: (expression_list (identifier) @variable))
(range_clause left: (expression_list (identifier) @variable))
(var_spec name: (identifier) @variable)
