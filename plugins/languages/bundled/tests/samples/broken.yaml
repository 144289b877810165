list: [a, b
quote: "never closed
stray words
last: "found"
