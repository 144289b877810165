#!/bin/sh
. ./lib.sh
source "$HOME/other.sh"
readonly LIMIT=3
export NAME='é'
NAME=again
ONCE=1 run

# Adds one.
add() {
    local a=1
    echo "sum $a and $(total "$a") end"
    cat <<TEXT
hello ${a}
TEXT
}
function shop::clear { add; }
