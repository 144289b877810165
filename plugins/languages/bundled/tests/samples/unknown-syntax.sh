first() {
    local a=${(k)b[(r)*(]}
    case $a in
}

function second()
{
    inner=1
}
third() { first; }
