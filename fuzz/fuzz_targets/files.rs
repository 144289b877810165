#![no_main]

proagent_fuzz::target!(proagent_checks::FILES);
