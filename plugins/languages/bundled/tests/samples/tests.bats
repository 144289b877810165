@test "adds one" {
    result=1
    run add
}
