[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))
 (enum_specifier name: (_) @name body: (_))] @type
(type_definition type: (struct_specifier !name) declarator: (type_identifier) @name) @type
(function_definition declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator (function_declarator declarator: (identifier) @name))
  (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))]) @function
(field_declaration declarator: [
  (field_identifier) @name (pointer_declarator (field_identifier) @name)
  (array_declarator declarator: (field_identifier) @name)]) @field
(declaration declarator: [
  (identifier) @name (pointer_declarator (identifier) @name)
  (init_declarator declarator: [
    (identifier) @name (pointer_declarator (identifier) @name) (array_declarator declarator: (identifier) @name)])]) @field
[(preproc_def name: (_) @name) (preproc_function_def name: (_) @name) (enumerator name: (_) @name)] @field
; locals
(parameter_declaration declarator: (identifier) @parameter)
(declaration declarator: (identifier) @variable)
(init_declarator declarator: (identifier) @variable)
(pointer_declarator declarator: (identifier) @parameter)
(array_declarator declarator: (identifier) @parameter)
