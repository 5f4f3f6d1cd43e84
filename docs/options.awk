# Copies a page, putting the options of `jbind plan -o help` in it.
#   awk -v format=markdown|man -f options.awk HELP PAGE
function escaped(text) {
    if (format == "man") gsub(/-/, "\\-", text)
    else gsub(/\|/, "\\|", text)
    return text
}

FNR == NR && /^  [^ ]/ { syntax = escaped(substr($0, 3)) }
FNR == NR && /^      / {
    meaning = escaped(substr($0, 7))
    options = options (format == "man" ? ".TP\n.B " syntax "\n" meaning : "| `" syntax "` | " meaning " |") "\n"
}
FNR == NR { next }

/^@OPTIONS@$/ { printf "%s", options; next }
/^<!-- end of options/ { inside = 0 }
!inside { print }
/^<!-- options/ { printf "| Item | Meaning |\n|---|---|\n%s", options; inside = 1 }
