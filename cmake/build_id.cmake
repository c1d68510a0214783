# Writes OUTPUT, a source file that defines build_id() as a hash of the files listed in LIST and of TOOLS.
file(STRINGS "${LIST}" sources ENCODING UTF-8)
set(hashes "${TOOLS}")
foreach(source IN LISTS sources)
  file(SHA1 "${source}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA1 id "${hashes}")
file(WRITE "${OUTPUT}" "namespace probekiln { const char* build_id() { return \"${id}\"; } }\n")
