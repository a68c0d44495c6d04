[(class name: (_) @name) (module name: (_) @name)] @type
(superclass) @supers
(call !receiver method: (identifier) @_mixin arguments: (_) @supers (#any-of? @_mixin "include" "extend" "prepend"))
[(method name: (_) @name) (singleton_method name: (_) @name)] @function
(assignment left: (constant) @name) @field
(assignment left: (instance_variable) @name) @attribute
; locals
(method_parameters (identifier) @parameter)
(optional_parameter name: (_) @parameter)
(keyword_parameter name: (_) @parameter)
(splat_parameter name: (_) @parameter)
(block_parameters (identifier) @variable)
(assignment left: (identifier) @variable)
(left_assignment_list (identifier) @variable)
