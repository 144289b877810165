[(comment) (block_comment)] @comment
[(string) (interpolated_string) (character_literal)] @string
(interpolation) @code
(annotation) @attribute

[(template_body) (with_template_body) (enum_body) (extension_definition)] @members
[
  (block) (indented_block) (function_definition) (function_declaration) (lambda_expression)
  (case_clause) (for_expression) (colon_argument)
] @scope

; Definitions

[
  (class_definition name: (_) @name)
  (object_definition name: (_) @name)
  (full_enum_case name: (_) @name)
] @definition.class
(trait_definition name: (_) @name) @definition.interface
(enum_definition name: (_) @name) @definition.enum
(simple_enum_case name: (_) @name) @definition.field
(type_definition name: (_) @name) @definition.type
[(package_object name: (_) @name) (package_clause name: (_) @name body: (_))] @definition.module
; A second `package` line opens a package inside the first.
[
  (compilation_unit . (package_clause) (package_clause name: (_) @name) @definition.module)
  (ERROR . (package_clause) (package_clause name: (_) @name) @definition.module)
]
(extension_definition
  parameters: (parameters . (parameter type: [
    (type_identifier) @name
    (generic_type type: (type_identifier) @name)
  ]))) @definition.extension

(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @declaration.function
(given_definition name: (_) @name) @definition.variable
[
  (val_definition pattern: [(identifier) @name (identifiers (identifier) @name)
    (tuple_pattern (identifier) @name)])
  (var_definition pattern: [(identifier) @name (identifiers (identifier) @name)
    (tuple_pattern (identifier) @name)])
] @definition.variable
[(val_declaration name: (_) @name) (var_declaration name: (_) @name)] @declaration.variable

; An error can leave only the words of a head.
(ERROR "def" . (identifier) @name @definition.function)
(ERROR ["class" "object" "trait"] . (identifier) @name @definition.class)

; The parameters of a class that are also its fields.
(class_parameter ["val" "var"] name: (_) @name) @definition.field
(class_definition "case" (class_parameters (class_parameter name: (_) @name) @definition.field))
(full_enum_case (class_parameters (class_parameter name: (_) @name) @definition.field))

; `test("…") { … }`, `"…" in { … }` and `it should "…" in { … }`
(call_expression
  function: (call_expression function: (identifier) @_function
    arguments: (arguments . [(string) (interpolated_string_expression)] @name))
  arguments: (_) @body
  (#any-of? @_function "test" "it" "describe" "property" "suite" "scenario" "Scenario" "feature"
    "Feature")) @definition.test
(infix_expression
  left: [(string) @name (infix_expression right: (string) @name)]
  operator: (_) @_word
  right: [(block) (indented_block) (colon_argument) (call_expression)] @body
  (#any-of? @_word "in" "should" "must" "can" "when" ">>")) @definition.test
(function_definition (annotation name: (_) @_annotation) name: (_) @test (#eq? @_annotation "Test"))

; Calls

(call_expression function: [
  (identifier) @name
  (field_expression field: (_) @name)
  (generic_function function: [(identifier) @name (field_expression field: (_) @name)])
]) @reference.call
(infix_expression operator: (identifier) @name) @reference.call
(instance_expression . [
  (type_identifier) @name
  (stable_type_identifier (type_identifier) @name)
  (generic_type type: [(type_identifier) @name (stable_type_identifier (type_identifier) @name)])
]) @reference.call

; Imports. A path that ends with a dot is followed by what is taken from it.

(import_declaration ["import" ","] . [(identifier) "."]+ @path) @import
(import_declaration ["import" ","] . [(identifier) "."]+ @name . [
  (namespace_wildcard)
  (as_renamed_identifier name: (_) @imported)
  (namespace_selectors [(identifier) @imported (_ name: (_) @imported) (namespace_wildcard)])
] (#trim! @name ".")) @import

; Names

(#set! sight package)
(#set! implicit-receiver)

[
  (compilation_unit . (package_clause name: (_) @package !body))
  (ERROR . (package_clause name: (_) @package !body))
]

(import_declaration ["import" ","] . [(identifier) "."]+ @path @bind)
(import_declaration ["import" ","] . [(identifier) "."]+ @path . [
  (as_renamed_identifier name: (_) @name alias: (identifier) @bind.member)
  (namespace_selectors [(identifier) @bind.member
    (_ name: (_) @name alias: (identifier) @bind.member)])
])
(import_declaration ["import" ","] . [(identifier) "."]+ @path .
  [(namespace_wildcard) @open (namespace_selectors (namespace_wildcard) @open)])

((identifier) @value.own (#eq? @value.own "this"))
((identifier) @value.base (#eq? @value.base "super"))
(infix_expression left: (_) @of operator: (identifier) @value.member)
(postfix_expression . (_) @of . (identifier) @value.member)
; A named argument of a case class sets the field of that name.
(call_expression function: (identifier) @type
  arguments: (arguments (assignment_expression left: (identifier) @value.member))
  (#capitalized? @type))
(arguments (assignment_expression left: (identifier) @value.member))
[(identifier) (type_identifier)] @value.name
[
  (string) (interpolated_string_expression) (integer_literal) (floating_point_literal)
  (boolean_literal)
] @value.literal
[
  (field_expression value: (_) @of field: (_) @name)
  (stable_identifier . (_) @of . (identifier) @name)
  (stable_type_identifier . (_) @of . (type_identifier) @name)
  (projected_type type: (_) @of selector: (_) @name)
] @value.member
(call_expression function: (_) @of arguments: (arguments)? @arguments) @value.call
(infix_expression operator: (identifier) @of) @value.call
(generic_type type: (_) @of type_arguments: (_) @arguments) @value.instance
(repeated_parameter_type type: (_) @type) @value.list
(if_expression consequence: (_) @of alternative: (_) @of) @value.either
(lambda_expression (_) @of .) @value.function
[
  (instance_expression . (_) @type)
  (generic_function function: (_) @of)
  (parenthesized_expression (_) @of)
  (block (_) @of .)
  (indented_block (_) @of .)
  (lazy_parameter_type type: (_) @type)
  (compound_type base: (_) @type)
  (parameter type: (_) @type)
] @value

(extends_clause type: (_) @base)
; A class that has no name is no definition, so its methods stand in.
[
  (instance_expression . (_) @base (template_body (function_definition name: (_) @name)))
  (given_definition return_type: (_) @base body: (_ (function_definition name: (_) @name)))
]
[
  (class_definition name: (_) @owner type_parameters: (_ [
    (identifier) @bind.type-parameter
    (_ name: (identifier) @bind.type-parameter)
  ] . (upper_bound type: (_) @type)?))
  (trait_definition name: (_) @owner type_parameters: (_ [
    (identifier) @bind.type-parameter
    (_ name: (identifier) @bind.type-parameter)
  ] . (upper_bound type: (_) @type)?))
  (function_definition name: (_) @owner
    (type_parameters (identifier) @bind.type-parameter . (upper_bound type: (_) @type)?))
  (function_declaration name: (_) @owner
    (type_parameters (identifier) @bind.type-parameter . (upper_bound type: (_) @type)?))
] @within

; A method without a list of parameters is used as a value.
(function_definition name: (_) @bind.function (parameters) @arguments return_type: (_)? @type
  body: (_) @of)
(function_declaration name: (_) @bind.function (parameters) @arguments return_type: (_)? @type)
[
  (function_definition name: (_) @bind return_type: (_)? @type body: (_) @of)
  (function_declaration name: (_) @bind return_type: (_) @type)
  (given_definition name: (_) @bind return_type: (_) @type)
  (type_definition name: (_) @bind type: (_) @type)
  (val_definition pattern: (identifier) @bind type: (_)? @type value: (_) @of)
  (var_definition pattern: (identifier) @bind type: (_)? @type value: (_) @of)
  (val_declaration name: (_) @bind type: (_) @type)
  (var_declaration name: (_) @bind type: (_) @type)
  (parameter name: (_) @bind type: (_)? @type)
  (binding name: (_) @bind type: (_)? @type)
  (typed_pattern pattern: (identifier) @bind type: (_) @type)
  (enumerator . (identifier) @bind "=" . (_) @of)
]
[
  (class_definition (class_parameters (class_parameter name: (_) @bind type: (_) @type)))
  (enum_definition (class_parameters (class_parameter name: (_) @bind type: (_) @type)))
  (trait_definition (class_parameters (class_parameter name: (_) @bind type: (_) @type)))
  (full_enum_case (class_parameters (class_parameter name: (_) @bind type: (_) @type)))
] @within
(enumerator . (identifier) @bind.element "<-" . (_) @of)
(call_expression function: (_) @of
  arguments: (_ (lambda_expression parameters: (identifier) @bind.callback-parameter) @callback))
[(lambda_expression parameters: (identifier) @bind)
  (colon_argument lambda_start: (identifier) @bind)]

; A name with a capital in a pattern is a constant that is compared with.
((identifier) @variable (#not-capitalized? @variable))
[
  (case_clause pattern: (_) @pattern)
  (val_definition pattern: (_) @pattern value: (_) @of)
  (var_definition pattern: (_) @pattern value: (_) @of)
  (enumerator . (_) @pattern ["<-" "="] . (_) @of)
]
