# awk -f unsupported.awk unsupported.txt COMPILER_MESSAGES
#
# Finds the first header or name that the compiler missed and that is real CUDA. Prints
# `PATH:LINE: unsupported: NAME` and succeeds; fails when there is none.

function report(place, name,    i) {
    for (i = 1; i <= count; i++) {
        if (name !~ patterns[i]) continue
        print place ": unsupported: " name " (" features[i] ")"
        found = 1
        exit
    }
}

# The PATH:LINE with which a message starts.
function place_of(message) {
    match(message, /:[0-9]+[:,]/)
    return substr(message, 1, RSTART + RLENGTH - 2)
}

NR == FNR {
    if (sub(/:$/, "")) feature = $0
    else if (/^ /) for (i = 1; i <= NF; i++) {
        patterns[++count] = "^(" $i ")$"
        features[count] = feature
    }
    next
}

# Some distributions put the toolkit's headers in /usr/include. They are found, and do not compile.
# gcc lists includers from the innermost outwards and clang inwards, so keep both ends of the chain.
sub(/^(In file included| +) from /, "") {
    if (/^\/usr\/(local\/)?include\/|\/cuda[^\/]*\/.*include\//) toolkit[++depth] = $0
    else includer = place_of($0)
    next
}

/: (fatal )?error: / {
    toolkit[++depth] = $0
    for (i = 1; includer != "" && i <= depth; i++) {
        header = place_of(toolkit[i])
        if (sub(/^.*\/include\/(cccl\/)?/, "", header) && sub(/:[0-9]+$/, "", header))
            report(includer, header)
    }
    depth = 0
}

/: fatal error: .*: No such file/ {
    header = $0
    sub(/^.*: fatal error: /, "", header)
    sub(/: No such file.*$/, "", header)
    report(place_of($0), header)
}

/error: .*(file not found|not (been )?declared|undeclared|not name a type|unknown type|no template named|no arguments to|incomplete type|no member named|no type named)/ {
    message = $0
    sub(/^.*error: /, "", message)
    if (sub(/^.*no member named /, "", message) || match(message, /'/)) {
        split(message, quoted, "'")
        name = quoted[2]
        sub(/^(struct|enum) /, "", name)
        sub(/ .*$/, "", name)
        report(place_of($0), name)
    }
}

END { exit !found }
