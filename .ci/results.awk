# Shortens the output of go test -v to a line for each package, all that a
# failing package printed, and a count. With quiet=1, only the count is printed.

function show(text) { if (!quiet) print text }

/^ *--- PASS/ { passed++; next }
/^ *--- FAIL/ { failed++ }
/^ *--- SKIP/ { skipped++; show($0 "\n" previous) }
/^(=== (RUN|PAUSE|CONT|NAME)|\? +\t)/ { next }
/^ok +\t/ { show($0); held = ""; next }
/^FAIL\t/ { show(held $0); held = ""; next }
{ held = held $0 "\n"; previous = $0 }

END {
	if (held != "") show(held)
	printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
	exit failed > 0 || passed == 0 || (skipped > 0 && ENVIRON["CI"] == "true")
}
