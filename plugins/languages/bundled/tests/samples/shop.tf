terraform {
  required_version = ">= 1.5"
}

provider "aws" {
  region = var.region
}

# How long receipts are kept.
variable "retention_days" {
  type    = number
  default = 30
}

locals {
  prefix = "shop-${var.stage}"
  tags   = { Team = "sales" }
}

data "aws_ami" "base" {
  owners = ["self"]
}

resource "aws_s3_bucket" "receipts" {
  bucket = lower(local.prefix)
  policy = <<-EOT
    Kept for ${var.retention_days} days%{ if var.locked }, locked%{ endif }
  EOT

  lifecycle {
    prevent_destroy = true
  }
}

module "vpc" {
  source = "./modules/vpc"
}

output "receipts_arn" {
  value = aws_s3_bucket.receipts.arn
}
