; Comments, strings and `#` lines are read from the tokens, by the Rust beside this.

[(compound_statement) (block_literal) (for_statement) (catch_clause)] @scope
[(function_definition) (method_definition) (method_declaration)] @scope

; Definitions

; A class is defined by its `@interface`. Its categories and its `@implementation` add to it.
(class_interface "@interface" . (identifier) @name "(") @definition.extension
(class_interface "@interface" . (identifier) @name (instance_variables)? @body) @definition.class
(class_implementation "@implementation" . (identifier) @name (instance_variables)? @body)
  @definition.extension
(protocol_declaration "@protocol" . (identifier) @name) @definition.interface

; A method has the name of its selector's first piece.
(method_definition ["-" "+"] . (method_type)? . (identifier) @name (compound_statement) @body)
  @definition.method
(method_declaration ["-" "+"] . (method_type)? . (identifier) @name) @declaration.method

(property_declaration (struct_declaration (struct_declarator . [
  (identifier) @name
  (pointer_declarator declarator: [(identifier) @name
    (pointer_declarator declarator: (identifier) @name)])
  (function_declarator declarator: (parenthesized_declarator (_ declarator: (identifier) @name)))
]))) @definition.field
(instance_variable (struct_declaration (struct_declarator . [
  (identifier) @name
  (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])
  (function_declarator declarator: (parenthesized_declarator (_ declarator: (identifier) @name)))
])) @definition.field)
(field_declaration declarator: [
  (field_identifier) @name
  (_ declarator: [(field_identifier) @name (_ declarator: (field_identifier) @name)])
  (function_declarator declarator: (parenthesized_declarator
    (_ declarator: (field_identifier) @name)))
]) @definition.field

(function_definition declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
  ])
]) @definition.function
(declaration declarator: [
  (function_declarator declarator: (identifier) @name)
  (pointer_declarator declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))
  ])
]) @declaration.function

(declaration (storage_class_specifier) @_storage
  declarator: [(identifier) @name
    (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])]
  (#any-of? @_storage "extern" "FOUNDATION_EXPORT" "FOUNDATION_EXTERN" "UIKIT_EXTERN"))
    @declaration.variable
(declaration declarator: [
  (identifier) @name
  (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])
  (function_declarator declarator: (parenthesized_declarator (_ declarator: (identifier) @name)))
]) @definition.variable

(type_definition type: (struct_specifier body: (_) @body) declarator: (type_identifier) @name)
  @definition.struct
(type_definition type: (enum_specifier body: (_) @body) declarator: (type_identifier) @name)
  @definition.enum
(type_definition declarator: [
  (type_identifier) @name
  (_ declarator: (type_identifier) @name)
  (function_declarator declarator: (parenthesized_declarator
    (_ declarator: (type_identifier) @name)))
  (pointer_declarator declarator:
    (function_declarator declarator: (parenthesized_declarator
      (_ declarator: (type_identifier) @name))))
]) @definition.type
[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))]
  @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.field

(class_interface "@interface" . (identifier) @test superclass: (_) @_base
  (#contains? @_base "TestCase"))
(class_implementation "@implementation" . (identifier) @_class
  (implementation_definition
    (method_definition (method_type) . (identifier) @test . (compound_statement)))
  (#contains? @_class "Test") (#starts-with? @test "test"))

; Calls and imports

(call_expression function: [(identifier) @name (field_expression field: (_) @name)]) @reference.call
(message_expression receiver: (_) . method: (identifier) @name) @reference.call
(message_expression receiver: (identifier) @name . method: (identifier) @_method
  (#capitalized? @name) (#any-of? @_method "alloc" "new")) @reference.call
(module_import [(identifier) "."]+ @name) @import

; Names

(#set! sight project)
(#set! implicit-receiver)

(message_expression receiver: (_) @of . method: (identifier) @value.member)
; The later pieces of a selector name nothing by themselves.
(message_expression method: (identifier) @value.key)
(selector_expression . [(identifier) @value.member
  (method_identifier . (identifier) @value.member)])
(field_expression argument: (_) @of field: (_) @name) @value.member

(message_expression receiver: (identifier) @type . method: (identifier) @_method
  (#capitalized? @type) (#any-of? @_method "alloc" "new")) @value
(message_expression receiver: (_) @of . method: (identifier) @_method
  (#any-of? @_method "init" "copy" "class" "alloc" "new")) @value
(message_expression receiver: (_) . method: (identifier) @of) @value.call
(call_expression function: (_) @of arguments: (_) @arguments) @value.call
(subscript_expression argument: (_) @of) @value.element

([(identifier) (type_identifier)] @value.own (#any-of? @value.own "self" "instancetype"))
((identifier) @value.base (#eq? @value.base "super"))
[(identifier) (type_identifier)] @value.name
[(string_literal) (number_literal) (primitive_type)] @value.literal
(generic_specifier . (type_identifier) @of) @value.instance
[
  (parenthesized_expression (_) @of)
  (pointer_expression argument: (_) @of)
  (cast_expression type: (_ type: (_) @type))
  (struct_specifier name: (_) @type)
  (method_type (type_name) @type)
  (type_name [(type_identifier) (generic_specifier) (typedefed_specifier) (primitive_type)] @type)
  ; `id<Priced>`
  (typedefed_specifier (protocol_reference_list . (identifier) @type))
] @value

(class_interface [superclass: (_) @base
  (parameterized_arguments (type_name (type_identifier) @base))])
(protocol_declaration (protocol_reference_list (identifier) @base))

[
  (method_definition (method_type) @type . (identifier) @bind.function)
  (method_declaration (method_type) @type . (identifier) @bind.function)
]
(function_definition type: (_) @type declarator: [
  (function_declarator declarator: (identifier) @bind.function)
  (pointer_declarator declarator: (function_declarator declarator: (identifier) @bind.function))
])
(method_parameter (method_type) @type . (identifier) @bind)
(struct_declaration [(type_identifier) (generic_specifier) (typedefed_specifier)] @type
  (struct_declarator . [(identifier) @bind (pointer_declarator declarator: (identifier) @bind)]))
(field_declaration type: (_) @type
  declarator: [(field_identifier) @bind (pointer_declarator declarator: (field_identifier) @bind)])
(declaration type: (_) @type
  declarator: [(identifier) @bind
    (_ declarator: [(identifier) @bind (_ declarator: (identifier) @bind)])])
(for_statement type: (_) @type
  . [(identifier) @bind (pointer_declarator declarator: (identifier) @bind)])

(function_definition declarator: [
  (function_declarator parameters: (_ (parameter_declaration type: (_) @type
    declarator: [(identifier) @bind (_ declarator: (identifier) @bind)])))
  (pointer_declarator declarator: (function_declarator
    parameters: (_ (parameter_declaration type: (_) @type
    declarator: [(identifier) @bind (_ declarator: (identifier) @bind)]))))
] body: (_) @within)
(block_literal (parameter_list (parameter_declaration type: (_) @type
  declarator: [(identifier) @bind (_ declarator: (identifier) @bind)])))
