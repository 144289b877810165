#![no_main]

proagent_fuzz::target!(proagent_fuzz::checks::HOOK);
