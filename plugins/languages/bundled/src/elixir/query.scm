; Nearly all of Elixir's syntax is calls, so most patterns go by the name that is called.

(comment) @comment
(unary_operator operator: "@"
  operand: (call target: (identifier) @_name (arguments [(string) (sigil)] @comment))
  (#any-of? @_name "moduledoc" "doc" "typedoc" "shortdoc"))
; Templates are mostly code.
((sigil (sigil_name) @_name) @string (#not-any-of? @_name "H" "L" "E"))
[(string) (charlist) (char)] @string
(interpolation) @code

(unary_operator operator: "@" operand: (call target: (identifier) @_name)
  (#any-of? @_name "doc" "typedoc" "spec" "impl" "deprecated" "tag")) @attribute

(call target: (identifier) @_keyword (do_block) @members
  (#any-of? @_keyword "defmodule" "defprotocol" "defimpl"))
(call target: (identifier) @_keyword
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate"
    "defn" "defnp" "for" "with" "test" "setup" "setup_all")) @scope
(stab_clause) @scope

; Definitions

(call target: (identifier) @_keyword
  (arguments . [(alias) @path (dot right: (alias) @name)]) (do_block)? @body
  (#any-of? @_keyword "defmodule" "defprotocol" "defimpl")) @definition.module

; With a `do` block, with `do:`, and without a body.
(call target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ] (keywords (pair key: (_) @_key))? @body)
  (do_block)? @body
  (#any-of? @_keyword "def" "defp" "defdelegate" "defn" "defnp")
  (#starts-with? @_key "do:")) @definition.function
(call target: (identifier) @_keyword
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ] (keywords)? @body)
  (do_block)? @body
  (#any-of? @_keyword "defmacro" "defmacrop" "defguard" "defguardp")) @definition.macro

; An operator, as in `def a <~> b`.
(call target: (identifier) @_keyword
  (arguments . [
    (binary_operator operator: _ @name)
    (binary_operator left: (binary_operator operator: _ @name) operator: "when")
  ] (keywords)? @body)
  (do_block)? @body
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop")
  (#not-eq? @name "when")) @definition.function

(call target: (identifier) @_keyword
  (arguments [
    (list [(atom) @name @definition.field (keywords (pair key: (_) @name) @definition.field)])
    (keywords (pair key: (_) @name) @definition.field)
  ])
  (#any-of? @_keyword "defstruct" "defexception") (#trim! @name ": \n"))

(unary_operator operator: "@"
  operand: (call target: (identifier) @_keyword
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_keyword "type" "typep" "opaque")) @definition.type

(unary_operator operator: "@"
  operand: (call target: (identifier) @_keyword
    (arguments (binary_operator left: [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: (call target: (identifier) @name))
    ])))
  (#any-of? @_keyword "callback" "macrocallback")) @declaration.function

; The attributes that are left out speak to the compiler or to a test framework.
(unary_operator operator: "@" operand: (call target: (identifier) @name (arguments))
  (#not-any-of? @name "after_compile" "after_verify" "before_compile" "behaviour" "callback"
    "compile" "deprecated" "derive" "describetag" "dialyzer" "doc" "enforce_keys"
    "external_resource" "file" "impl" "macrocallback" "moduledoc" "moduletag" "on_definition"
    "on_load" "opaque" "optional_callbacks" "shortdoc" "spec" "tag" "type" "typedoc" "typep" "vsn"))
  @definition.constant

(call target: (identifier) @_keyword (arguments . (string) @name) (do_block)? @body
  (#any-of? @_keyword "test" "describe" "property")) @definition.test

; Calls

(call target: (identifier) @name
  (#not-any-of? @name "alias" "case" "cond" "def" "defdelegate" "defexception" "defguard"
    "defguardp" "defimpl" "defmacro" "defmacrop" "defmodule" "defn" "defnp" "defp" "defprotocol"
    "defstruct" "for" "if" "import" "quote" "receive" "require" "try" "unless" "unquote" "use"
    "with")) @reference.call
(call target: (dot left: [(alias) (atom)] right: (identifier) @name)) @reference.call
; Without arguments, `a.b` reads a field.
(call target: (dot right: (identifier) @name) (arguments)) @reference.call
(binary_operator operator: "|>" right: (identifier) @name) @reference.call
(struct (alias) @path) @reference.call

; Attributes and the heads of a `@spec` only look like calls.
(unary_operator operator: "@" operand: (call target: (identifier) @skip)
  (#any-of? @skip "behaviour" "callback" "doc" "impl" "moduledoc" "opaque" "spec" "tag" "type"
    "typedoc" "typep"))
(unary_operator operator: "@"
  operand: (call target: (identifier) @_keyword
    (arguments (binary_operator left: [
      (call target: (identifier) @skip)
      (binary_operator left: (call target: (identifier) @skip))
    ])))
  (#eq? @_keyword "spec"))

; Imports

(call target: (identifier) @_keyword
  (arguments . [(alias) @path (dot left: (alias) @name right: (tuple (alias) @imported))])
  (#any-of? @_keyword "alias" "import" "require" "use")) @import

; Names

(#set! sight package)

(dot left: (_) @of right: [(alias) @value.member (tuple (alias) @value.member)])
(alias) @value @path
((identifier) @value.own (#eq? @value.own "__MODULE__"))
(identifier) @value.name
(dot left: (_) @of right: (identifier) @name) @value.member
(call target: (_) @of) @value.call
[(atom) (string) (integer) (float) (boolean)] @value.literal

(call target: (identifier) @_keyword
  (arguments . (_) @of (keywords (pair key: (_) @_key value: (alias) @bind)))
  (#any-of? @_keyword "alias" "require") (#starts-with? @_key "as:"))
(call target: (identifier) @_keyword
  (arguments . [
    (alias) @bind @of
    (dot right: [(alias) @bind @of (tuple (alias) @bind @of)])
  ] .)
  (#eq? @_keyword "alias"))
(call target: (identifier) @_keyword (arguments . (alias) @open @of)
  (#any-of? @_keyword "import" "use"))

(unary_operator operator: "@" operand: (call target: (identifier) @_name (arguments (alias) @base))
  (#eq? @_name "behaviour"))

(identifier) @variable
(call target: (identifier) @_keyword
  (arguments . [(call (arguments) @pattern) (binary_operator left: (call (arguments) @pattern))])
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate"))
(call target: (identifier) @_keyword (arguments . (string) . (_) @pattern) (#eq? @_keyword "test"))
(binary_operator left: (_) @pattern operator: ["=" "<-"] right: (_) @of)
(stab_clause left: [(arguments) @pattern (binary_operator left: (arguments) @pattern)])
