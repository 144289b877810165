;; The least that links as a plugin. Tests fill in the two blanks, to make what no compiler would.
(component
  {extra}
  (core module $code
    (memory (export "memory") 1)
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) unreachable)
    (func (export "describe") (result i32) unreachable)
    (func (export "discover") (param i32 i32) (result i32) unreachable)
    (func (export "retrieve") (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)
      unreachable))
  (core instance $core (instantiate $code))
  (alias core export $core "memory" (core memory $memory))
  (alias core export $core "realloc" (core func $realloc))

  (type $info (record
    (field "name" string) (field "version" string) (field "description" string)
    (field "capabilities" (list string))))
  (type $query (record
    (field "task" string) (field "scopes" (list string)) (field "max-bytes" u32)
    (field "depth" (option u32)) (field "capability" (option string))))
  (type $lines (record (field "first" u32) (field "last" u32)))
  (type $snippet (record
    (field "path" string) (field "text" string) (field "reason" string) (field "confidence" f64)
    (field "stale" bool) (field "provenance" (list string)) (field "lines" (option $lines))))
  (type $retrieval (record
    (field "snippets" (list $snippet)) (field "truncated" bool) (field "warnings" (list string))))

  (func $describe (result $info) (canon lift (core func $core "describe") (memory $memory)))
  (func $discover (param "roots" (list string)) (result (result (error string)))
    (canon lift (core func $core "discover") (memory $memory) (realloc $realloc)))
  (func $retrieve (param "query" $query) (result (result $retrieval (error string)))
    (canon lift (core func $core "retrieve") (memory $memory) (realloc $realloc)))

  (instance $framework
    (export "info" (type $info)) (export "query" (type $query)) (export "lines" (type $lines))
    (export "snippet" (type $snippet)) (export "retrieval" (type $retrieval))
    (export "describe" (func $describe)) (export "discover" (func $discover))
    (export "retrieve" (func $retrieve)))
  (export "proagent:context/framework@{version}" (instance $framework)))
