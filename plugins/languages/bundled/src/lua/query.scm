[(comment) (hash_bang_line)] @comment
(string) @string
[(block) (function_definition)] @scope

; Definitions

(function_declaration
  name: [
    (identifier) @name
    (dot_index_expression table: (_) @owner field: (_) @name)
    (method_index_expression table: (_) @owner method: (_) @name)
  ]
  parameters: (_) . _ @body) @definition.function

(variable_declaration
  (assignment_statement
    (variable_list . (identifier) @name)
    (expression_list . (function_definition parameters: (_) . _ @body)))) @definition.function
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . (function_definition parameters: (_) . _ @body))) @definition.function
(assignment_statement
  (variable_list . (bracket_index_expression table: (_) @owner field: (string) @name))
  (expression_list . (function_definition parameters: (_) . _ @body))) @definition.function
(field name: [(identifier) (string)] @name
  value: (function_definition parameters: (_) . _ @body)) @definition.function

(variable_declaration (assignment_statement (variable_list (identifier) @name)))
  @definition.variable
(assignment_statement
  (variable_list [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)]))
  @definition.variable

; The name of a module that is required is no definition.
(assignment_statement
  (variable_list . (identifier) @skip)
  (expression_list . [
    (function_call name: (identifier) @_function)
    (dot_index_expression table: (function_call name: (identifier) @_function))
  ])
  (#eq? @_function "require"))

(function_call name: (identifier) @_function
  arguments: (arguments . (string content: (_) @name)
    (function_definition parameters: (_) . _ @body))
  (#any-of? @_function "describe" "context" "it" "test" "spec" "insulate" "expose"))
    @definition.test

(function_call name: [
  (identifier) @name
  (dot_index_expression field: (_) @name)
  (method_index_expression method: (_) @name)
]) @reference.call

(function_call name: (identifier) @_function arguments: (arguments . (string content: (_) @name) .)
  (#eq? @_function "require")) @import

; Names

(#set! sight project)

(function_call name: (identifier) @_function
  arguments: (arguments . (string content: (_) @module) .)
  (#eq? @_function "require")) @value.default-export
(function_call name: (identifier) @_function arguments: (arguments . (_) . (identifier) @of)
  (#eq? @_function "setmetatable")) @value.instance
(function_call name: (_) @of arguments: (_) @arguments) @value.call
[
  (dot_index_expression table: (_) @of field: (_) @name)
  (method_index_expression table: (_) @of method: (_) @name)
] @value.member
(parenthesized_expression (_) @of) @value
[(string) (number) (true) (false)] @value.literal
((identifier) @value.own (#eq? @value.own "self"))
(identifier) @value.name

(chunk (return_statement (expression_list . (_) @export)))

; `local A = setmetatable({}, { __index = B })` and `setmetatable(A, { __index = B })`
(assignment_statement
  (variable_list . (identifier) @name)
  (expression_list . (function_call name: (identifier) @_function
    arguments: (arguments (table_constructor (field name: (identifier) @_key value: (_) @base)))))
  (#eq? @_function "setmetatable") (#eq? @_key "__index"))

; A function gives what its last statement returns.
(function_declaration
  name: [(identifier) @bind.function (_ table: (_) (identifier) @bind.function)]
  body: (block (return_statement (expression_list . (_) @of))))

(variable_declaration
  (assignment_statement (variable_list . (identifier) @bind) (expression_list . (_) @of)))
(variable_declaration
  [(variable_list (identifier) @bind) (assignment_statement (variable_list (identifier) @bind))])
[
  (function_declaration parameters: (parameters (identifier) @bind) body: (_) @within)
  (function_definition parameters: (parameters (identifier) @bind) body: (_) @within)
  (for_statement clause: (for_numeric_clause name: (_) @bind) body: (_) @within)
  (for_statement clause: (for_generic_clause (variable_list (identifier) @bind)) body: (_) @within)
]

(assignment_statement
  (variable_list . (dot_index_expression table: (identifier) @_table field: (_) @bind-member))
  (expression_list . (_) @of)
  (#eq? @_table "self"))
