# Gid as Humble has it: the GUID and eight zero bytes.
char[24] data
