/* The grammar reads this style, but not with a macro in the head. */
int EXPORT pack(stream, level)
    stream_t stream;
    int level;
{
    return run(stream);
}
