# awk -f unsupported.awk unsupported.txt TEXT.ii [MESSAGES]
#
# Finds the first use of real CUDA that the simulator lacks. It reads preprocessed text, and the
# compiler's messages. Prints `PATH:LINE: unsupported: NAME (FEATURE). ADVICE` and succeeds, or
# fails when there is none.

function report(place, name, words) {
    print place ": unsupported: " name " " words
    found = 1
    exit
}

function check_header(place, header,    i) {
    for (i = 1; i <= count; i++) if (header ~ patterns[i]) report(place, header, features[i])
}

# The PATH:LINE with which a message starts.
function place_of(message) {
    match(message, /:[0-9]+[:,]/)
    return substr(message, 1, RSTART + RLENGTH - 2)
}

NR == FNR {
    if (/^[^ #]/ && sub(/: /, "). ")) feature = "(" $0
    else if (/^ /) for (i = 1; i <= NF; i++) {
        patterns[++count] = "^(" $i ")$"
        features[count] = feature
    }
    next
}

# Where the toolkit is installed its headers may be found, but they need nvcc. A line marker reads
# `# LINE "PATH" FLAGS`, in which flag 3 marks a system header.
FILENAME ~ /\.ii$/ {
    if (!/^# [0-9]+ "/) {
        line++
        next
    }
    was_in_header = in_header
    in_header = /" ([12] )?3( 4)?$/
    includer = path ":" line
    line = $2
    path = $0
    gsub(/^[^"]*"|"[^"]*$/, "", path)
    header = path
    if (in_header && !was_in_header && sub(/^.*\/include\/(cccl\/)?/, "", header))
        check_header(includer, header)
    next
}

# The includes that have led to a message, the outermost first. clang lists them in that order, and
# gcc in the opposite one.
/^In file included from / { chain[++depth] = substr(place_of($0), 23) }
/^ +from / {
    for (level = ++depth; level > 1; level--) chain[level] = chain[level - 1]
    chain[1] = place_of($0)
    sub(/^ +from /, "", chain[1])
}
/: (warning|error|note): / { depth = 0 }

# gcc writes the missing header's name before a colon, and clang in quotes.
/: fatal error: / {
    header = $0
    sub(/^.*: fatal error: '?/, "", header)
    sub(/[:'].*$/, "", header)
    # A header of the toolkit may fail deep inside. The one that the program named comes first.
    chain[++depth] = place_of($0)
    for (level = 2; level <= depth; level++) {
        outer = chain[level]
        if (sub(/:[0-9]+$/, "", outer) && sub(/^.*\/include\/(cccl\/)?/, "", outer))
            check_header(chain[level - 1], outer)
    }
    check_header(chain[depth], header)
}

# The program has used a name that include/sim_lacking.h declares.
/^[^ ].*: (warning|error): '.*: sim_lacks \(/ {
    name = words = $0
    sub(/^.*: (warning|error): '/, "", name)
    sub(/[(<'].*$/, "", name)
    sub(/^.*[ :]/, "", name)
    sub(/^.*: sim_lacks /, "", words)
    sub(/ \[-W[^ ]*\]$/, "", words)
    report(place_of($0), name, words)
}

END { exit !found }
