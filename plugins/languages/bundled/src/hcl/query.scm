(comment) @comment
[(string_lit) (quoted_template) (heredoc_template)] @string
[(template_interpolation) (template_for_start) (template_if_intro)] @code

; Definitions. Each has the name by which Terraform's expressions refer to it.

; `aws_s3_bucket.receipts`
(block . (identifier) . (string_lit) @owner @code . (string_lit) @name @code (block_start) @body)
  @definition.variable

; An output has no owner, so that it is a member of its module.
(block . (identifier) @_type . (string_lit) @name @code . (block_start) @body
  (#eq? @_type "output")) @definition.variable

; `var.region` and `module.vpc`. The Rust beside this cuts `variable` and `locals` short.
(block . (identifier) @owner . [(string_lit) (identifier)] @name @code . (block_start) @body
  (#any-of? @owner "variable" "module")) @definition.variable
(block . (identifier) @owner . (block_start)
  (body (attribute . (identifier) @name) @definition.constant)
  (#eq? @owner "locals"))

(block . (identifier) @_type . (string_lit) @name . (block_start) @body
  (#eq? @_type "run")) @definition.test

; `job.billing`. The blocks that are left out are settings of the block around them.
(block . (identifier) @owner . [(string_lit) (identifier)] @name @code . (block_start) @body
  (#not-any-of? @owner "dynamic" "provisioner" "backend" "provider_meta")) @definition.variable

(config_file (body (block . (identifier) @name . (block_start) @body) @definition.variable)
  (#not-eq? @name "locals"))
(config_file (body (attribute . (identifier) @name) @definition.variable))

(function_call . (identifier) @name) @reference.call

(block . (identifier) @_type
  (body (attribute . (identifier) @_key (expression (literal_value (string_lit) @name))) @import)
  (#eq? @_type "module") (#eq? @_key "source"))

; Names

(#set! sight folder)

(block . (identifier) @_type . (string_lit) @bind
  (body (attribute . (identifier) @_key (expression (literal_value (string_lit) @module))))
  (#eq? @_type "module") (#eq? @_key "source"))

[(for_expr) (template_for)] @scope
[(for_intro (identifier) @bind) (template_for_start (identifier) @bind)]

(variable_expr) @value.name

; The grammar gives `a.b[0].c` as a row of siblings.
[
  (expression (_) @of . (get_attr (identifier) @name) @value.member)
  (binary_operation (_) @of . (get_attr (identifier) @name) @value.member)
  (unary_operation (_) @of . (get_attr (identifier) @name) @value.member)
]
(get_attr (identifier) @name) @value.member
; With `count` or `for_each`, each item is what the block defines.
(expression (_) @of . (index) @value)
; It also reads `1 + a.b` as `(1 + a).b`.
[(operation (_) @of) (binary_operation (_) @of .) (unary_operation (_) @of .)] @value
