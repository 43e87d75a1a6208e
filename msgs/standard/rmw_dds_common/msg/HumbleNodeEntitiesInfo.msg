# NodeEntitiesInfo with Humble's wider Gid.
string<=256 node_namespace
string<=256 node_name
HumbleGid[] reader_gid_seq
HumbleGid[] writer_gid_seq
