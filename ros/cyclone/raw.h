// Topics whose samples are CDR bytes, so that one C type serves every message.
#pragma once

#include <dds/dds.h>

// raw_sample is a sample that has been taken. Without data, bytes is NULL.
typedef struct {
  struct ddsi_serdata *owner;
  unsigned char *bytes;
  size_t size;
  dds_instance_handle_t writer;
} raw_sample;

dds_entity_t raw_topic(dds_entity_t participant, const char *name, const char *type_name);
dds_return_t raw_write(dds_entity_t writer, const unsigned char *bytes, size_t size);
raw_sample raw_take(dds_entity_t reader);
void raw_release(raw_sample sample);
