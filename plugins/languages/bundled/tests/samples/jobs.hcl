region = "north"

job "billing" {
  type = "service"

  group "api" {
    count = 2
  }
}

inputs = {
  size = 3
}
