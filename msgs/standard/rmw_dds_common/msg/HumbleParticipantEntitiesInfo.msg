# ParticipantEntitiesInfo with Humble's wider Gid.
HumbleGid gid
HumbleNodeEntitiesInfo[] node_entities_info_seq
