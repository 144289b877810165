void first(void) {
	if (a) {
		run(;
}

void second(void) {
}
