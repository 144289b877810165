[(comment) (block_comment) (documentation_comment) (documentation_block_comment)] @comment
(string_literal) @string
(template_substitution) @code
(annotation) @attribute

[(class_body) (enum_body) (extension_body)] @members
[
  (block) (function_expression) (function_declaration) (setter_declaration)
  (local_function_declaration) (method_declaration) (for_statement) (for_element)
  (switch_statement_case) (switch_expression_case)
] @scope
; The parameters of what has no body.
[(external_function_declaration) (function_type) (type_alias)] @scope
(declaration [
  (function_signature) (setter_signature) (operator_signature) (factory_constructor_signature)
  (redirecting_factory_constructor_signature)
] @scope)
(declaration [(constructor_signature) (constant_constructor_signature)]) @scope

; Definitions

(class_declaration [name: (_) @name (mixin_application_class (identifier) @name)]) @definition.class
(mixin_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_entry name: (_) @name) @definition.field
(extension_type_declaration name: [(identifier) @name (extension_type_name . (identifier) @name)])
  @definition.class
(extension_type_representation name: (_) @name) @definition.field
(type_alias (type_identifier) @name) @definition.type

; An extension adds to the type that it is on. Its own name is only for imports.
(extension_declaration class: (type (type_identifier) @name . (type_arguments)? .))
  @definition.extension
(extension_declaration name: (_) @name @definition.type)

[
  (function_declaration signature: (_ name: (_) @name))
  (getter_declaration signature: (_ name: (_) @name))
  (setter_declaration signature: (_ name: (_) @name))
  (local_function_declaration (function_signature name: (_) @name) (function_body) @body)
] @definition.function
[
  (external_function_declaration signature: (_ name: (_) @name))
  (external_getter_declaration signature: (_ name: (_) @name))
  (external_setter_declaration signature: (_ name: (_) @name))
] @declaration.function

; The constructor `A.b` is the method `b`.
(member_declaration
  (method_declaration
    signature: (method_signature [
      (getter_signature name: (_) @name)
      (operator_signature operator: _ @name)
      (_ name: (identifier) @name . (type_parameters)? . parameters: (_))
    ] (initializers)? @body)
    body: (_) @body)) @definition.method
(member_declaration
  (declaration [
    (constructor_signature name: (identifier) @name . parameters: (_))
    (constant_constructor_signature name: (identifier) @name . parameters: (_))
    (factory_constructor_signature name: (identifier) @name . parameters: (_))
    (redirecting_factory_constructor_signature name: (identifier) @name . parameters: (_))
  ] (initializers)? @body)) @definition.method
(member_declaration
  (declaration [
    (function_signature name: (_) @name)
    (getter_signature name: (_) @name)
    (setter_signature name: (_) @name)
    (operator_signature operator: _ @name)
  ])) @declaration.method

[
  (top_level_variable_declaration (static_final_declaration_list (_ name: (_) @name)))
  (member_declaration (declaration (static_final_declaration_list (_ name: (_) @name))))
] @definition.constant
[
  (top_level_variable_declaration (initialized_identifier_list (_ name: (_) @name)))
  (external_variable_declaration (identifier_list (identifier) @name))
  (member_declaration (declaration (initialized_identifier_list (_ name: (_) @name))))
  (member_declaration (declaration (identifier_list (identifier) @name)))
] @definition.variable

(call_expression
  function: [(identifier) @_function (instantiation_expression function: (identifier) @_function)]
  arguments: (arguments . (string_literal) @name (function_expression body: (_) @body)?)
  (#any-of? @_function "test" "group" "testWidgets" "blocTest" "testGoldens")) @definition.test

; Calls

(call_expression function: [
  (identifier) @name
  (member_expression property: (_) @name)
  (null_aware_member_expression property: (_) @name)
  (instantiation_expression function: [(identifier) @name (_ property: (_) @name)])
]) @reference.call
(cascade_call_expression [property: (_) @name function: (_ property: (_) @name)]) @reference.call
[
  (new_expression type: (type (type_identifier) @name))
  (const_object_expression type: (type (type_identifier) @name))
  (new_expression constructor: (_) @name)
  (const_object_expression constructor: (_) @name)
  (constructor_invocation [type: (_) @name constructor: (_) @name])
] @reference.call

; Imports

(import_or_export [
  (library_import (import_specification uri: (_ . (uri) @name)
    (combinator "show" (identifier) @imported)?))
  (library_export uri: (_ . (uri) @name) (combinator "show" (identifier) @imported)?)
]) @import
[(part_directive (uri) @name) (part_of_directive (uri) @name)] @import

; Names

(#set! sight none)
(#set! implicit-receiver)

(import_specification uri: (_ . (uri) @module) alias: (_) @bind)
(import_specification uri: (_ . (uri) @module) !alias) @open
(library_export uri: (_ . (uri) @module)) @open
[(part_directive (uri) @module) (part_of_directive (uri) @module)] @open

"this" @value.own
"super" @value.base
[
  (string_literal) (decimal_integer_literal) (decimal_floating_point_literal) (true) (false)
] @value.literal
[
  (member_expression object: _ @of property: (_) @name)
  (null_aware_member_expression object: _ @of property: (_) @name)
  (assignable_expression object: _ @of property: (_) @name)
  (cascade_member_expression object: (_) @of property: (_) @name)
  (cascade_null_aware_member_expression object: (_) @of property: (_) @name)
] @value.member
(cascade . _ @of (cascade_section . [
  (cascade_selector . (identifier) @name) @value.member
  (cascade_call_expression property: (_) @value.member)
]))
[(cascade_call_expression property: (_) @value.member)
  (static_member_shorthand (identifier) @value.member)]
(constructor_invocation type: (_) @of constructor: (_) @value.member)
[
  (field_formal_parameter "this" @of name: (_) @value.member)
  (super_formal_parameter "super" @of name: (_) @value.member)
]

; A constructor's named argument mostly sets the field of that name.
(call_expression function: (identifier) @type
  arguments: (arguments (named_argument (label (identifier) @value.member)))
  (#capitalized? @type))
(const_object_expression type: (type . (type_identifier) @type)
  arguments: (arguments (named_argument (label (identifier) @value.member))))
(named_argument (label (identifier) @value.key))
[(identifier) (type_identifier) (identifier_dollar_escaped)] @value.name

(call_expression function: _ @of arguments: (_) @arguments) @value.call
[
  (new_expression type: (type . [(type_identifier) "."]+ @path))
  (const_object_expression type: (type . [(type_identifier) "."]+ @path))
  (constructor_invocation type: (_) @of)
] @value.call
(index_expression object: _ @of) @value.element
(await_expression (_) @of) @value.unwrapped
(list_literal . (type_arguments (type) @type)) @value.list
(conditional_expression consequence: (_) @of alternative: (_) @of) @value.either
[
  (parenthesized_expression (_) @of)
  (null_assertion_expression value: (_) @of)
  (unary_expression . (await_expression) @of)
  (instantiation_expression function: (_) @of)
  (cascade . (_) @of)
  (type_cast_expression (type_cast (type) @type))
  (formal_parameter (type) @type)
] @value
(function_expression body: (_ (_) @of)) @value.function
(type . [(type_identifier) "."]+ @path (type_arguments) @arguments) @value.instance
(type . [(type_identifier) "."]+ @path) @value

[(superclass (type) @base) (mixins (type) @base) (interfaces (type) @base)
  (mixin_declaration (type) @base)]
[
  (class_declaration name: (_) @owner
    (type_parameters (type_parameter name: (_) @bind.type-parameter bound: (_)? @type)))
  (mixin_declaration name: (_) @owner
    (type_parameters (type_parameter name: (_) @bind.type-parameter bound: (_)? @type)))
] @within
(type_parameter name: (_) @bind.type-parameter bound: (_)? @type)

(function_signature return_type: (_)? @type name: (_) @bind.function parameters: (_) @arguments)
(getter_signature return_type: (_) @type name: (_) @bind)
[
  (constructor_signature name: (identifier) @type name: (identifier) @bind.function)
  (constant_constructor_signature name: (identifier) @type name: (identifier) @bind.function)
  (factory_constructor_signature name: (identifier) @type name: (identifier) @bind.function)
  (redirecting_factory_constructor_signature name: (identifier) @type
    name: (identifier) @bind.function)
]

[
  (declaration (type)? @type
    [(initialized_identifier_list (_ name: (_) @bind value: (_)? @of))
     (static_final_declaration_list (_ name: (_) @bind value: (_)? @of))])
  (top_level_variable_declaration (type)? @type
    [(initialized_identifier_list (_ name: (_) @bind value: (_)? @of))
     (static_final_declaration_list (_ name: (_) @bind value: (_)? @of))])
  (initialized_variable_declaration (type)? @type name: (_) @bind value: (_)? @of)
  (initialized_variable_declaration (type)? @type (initialized_identifier name: (_) @bind))
  (variable_pattern (type)? @type name: (_) @bind)
  (formal_parameter (type) @type (identifier) @bind)
  (for_statement (type) @type name: (_) @bind body: (_) @within)
  (for_element (type) @type name: (_) @bind body: (_) @within)
]
[
  (for_statement name: (_) @bind.element value: (_) @of body: (_) @within)
  (for_element name: (_) @bind.element value: (_) @of body: (_) @within)
]
(call_expression function: (_) @of
  arguments: (arguments
    (function_expression
      parameters: (formal_parameter_list (formal_parameter) @bind.callback-parameter)) @callback)
  (#not-contains? @bind.callback-parameter " "))
(formal_parameter (identifier) @bind)
(try_statement type: (_) @type . (catch_clause exception: (_) @bind) . (block) @within)
(try_statement (catch_clause (identifier) @bind) . (block) @within)
