(comment) @comment
(string) @string

; Definitions

(message (message_name) @name (message_body) @body) @definition.struct
(group (message_name) @name (message_body) @body) @definition.struct
(enum (enum_name) @name (enum_body) @body) @definition.enum
(service (service_name) @name "{" @body) @definition.interface
(rpc (rpc_name) @name "{"? @body) @definition.method
(extend (full_ident) @path (message_body) @body) @definition.extension

; The fields of a `oneof` belong to its message, so only its name is its own.
(oneof (identifier) @name @definition.field)
[
  (field (identifier) @name)
  (map_field (identifier) @name)
  (oneof_field (identifier) @name)
  (enum_field (identifier) @name)
] @definition.field

(import path: (string) @name) @import

; Names

(#set! sight package)
(#set! implicit-receiver)

(package (full_ident) @package)
(message_or_enum_type) @value @path
[
  (field (type (message_or_enum_type) @type) (identifier) @bind)
  (oneof_field (type (message_or_enum_type) @type) (identifier) @bind)
]
