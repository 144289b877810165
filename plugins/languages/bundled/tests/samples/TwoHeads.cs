class Reader
{
#if SPAN
    void Read(Span<byte> bytes) {
#else
    void Read(byte[] bytes) { // old
#endif
        Fill(bytes);
    }
    void Close() { }
}
