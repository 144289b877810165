module "vpc" {
  source = "./modules/vpc"
  cidr   = var.cidr
}

resource "aws_instance" "web" {
  ami    = data.aws_ami.base.id
  subnet = module.vpc.subnets[0].id
  name   = "${local.prefix}-${each.key}"
  groups = [for group in aws_security_group.all[*].id : group.name]
  size   = 1 + var.extra
}
