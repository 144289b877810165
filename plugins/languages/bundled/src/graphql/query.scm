(comment) @comment
(description) @comment @attribute
(string_value) @string

; Definitions

(object_type_definition (name) @name (fields_definition)? @body) @definition.class
(interface_type_definition (name) @name (fields_definition)? @body) @definition.interface
(input_object_type_definition (name) @name (input_fields_definition)? @body) @definition.struct
(enum_type_definition (name) @name (enum_values_definition)? @body) @definition.enum
[(union_type_definition (name) @name) (scalar_type_definition (name) @name)] @definition.type
(directive_definition (name) @name) @definition.macro
[
  (object_type_extension (name) @name (fields_definition)? @body)
  (interface_type_extension (name) @name (fields_definition)? @body)
  (input_object_type_extension (name) @name (input_fields_definition)? @body)
  (enum_type_extension (name) @name (enum_values_definition)? @body)
  (union_type_extension (name) @name)
  (scalar_type_extension (name) @name)
] @definition.extension

(field_definition (name) @name) @definition.field
(input_fields_definition (input_value_definition (name) @name) @definition.field)
(enum_value_definition (enum_value) @name) @definition.field

[
  (operation_definition (name) @name (selection_set) @body)
  (fragment_definition (fragment_name) @name (selection_set) @body)
] @definition.function

(fragment_spread (fragment_name) @name) @reference.call

; The language has no imports, but its tools read them from comments.
((comment) @import @name @_text
  (#starts-with? @_text "#import \"" "# import \"" "#import '" "# import '"))

; Names

(#set! sight project)

(named_type) @value.name
; A selection from a list is one from each item, so a list stands for its item.
[(type (_) @of) (list_type (_) @of) (non_null_type (_) @of) (type_condition (_) @of)] @value

[(field_definition (name) @bind (type) @type) (input_value_definition (name) @bind (type) @type)]
[(field_definition) (directive_definition) (operation_definition)] @scope
(variable_definition (variable (name) @bind) (type) @type)

(implements_interfaces (named_type) @base)

; A selected field is a member of what it is selected from.
(field (name) @of (selection_set (selection (field (name) @value.member))))
(fragment_definition (type_condition) @type
  (selection_set (selection (field (name) @value.member))))
(inline_fragment (type_condition) @type (selection_set (selection (field (name) @value.member))))
(field (name) @value.member)
(object_field (name) @value.member)
[(argument (name) @value.key) (alias (name) @value.key)]
