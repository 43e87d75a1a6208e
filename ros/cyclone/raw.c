//go:build dds

#include "raw.h"

#include <dds/ddsi/ddsi_serdata.h>
#include <dds/ddsi/q_radmin.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  struct ddsi_serdata base;
  uint32_t size;
  unsigned char bytes[];
} raw_data;

// allocate pads with zeros to the multiple of four that RTPS sends.
static raw_data *allocate(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, size_t size) {
  size_t padded = (size + 3) & ~(size_t)3;
  raw_data *d = dds_alloc(sizeof *d + padded);
  ddsi_serdata_init(&d->base, type, kind);
  d->base.hash = type->serdata_basehash;
  d->size = (uint32_t)padded;
  return d;
}

static struct ddsi_serdata *from_fragments(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind,
                                           const struct nn_rdata *fragment, size_t size) {
  raw_data *d = allocate(type, kind, size);
  for (size_t filled = 0; fragment; fragment = fragment->nextfrag) {
    size_t end = fragment->maxp1 < size ? fragment->maxp1 : size;
    if (fragment->min <= filled && filled < end) {  // fragments may overlap
      const unsigned char *payload = NN_RMSG_PAYLOADOFF(fragment->rmsg, NN_RDATA_PAYLOAD_OFF(fragment));
      memcpy(d->bytes + filled, payload + (filled - fragment->min), end - filled);
      filled = end;
    }
  }
  return &d->base;
}

static struct ddsi_serdata *from_pieces(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind,
                                        ddsrt_msg_iovlen_t count, const ddsrt_iovec_t *pieces, size_t size) {
  raw_data *d = allocate(type, kind, size);
  for (size_t i = 0, filled = 0; i < count; filled += pieces[i++].iov_len) {
    memcpy(d->bytes + filled, pieces[i].iov_base, pieces[i].iov_len);
  }
  return &d->base;
}

static struct ddsi_serdata *from_sample(const struct ddsi_sertype *type, enum ddsi_serdata_kind kind, const void *sample) {
  const ddsrt_iovec_t *piece = sample;
  return from_pieces(type, kind, 1, piece, piece->iov_len);
}

// ROS topics have no key, so every key is the same empty one.
static struct ddsi_serdata *from_keyhash(const struct ddsi_sertype *type, const struct ddsi_keyhash *hash) {
  return &allocate(type, SDK_KEY, 0)->base;
}

static struct ddsi_serdata *to_key(const struct ddsi_serdata *d) {
  struct ddsi_serdata *key = from_keyhash(d->type, NULL);
  key->type = NULL;
  return key;
}

static bool same_key(const struct ddsi_serdata *a, const struct ddsi_serdata *b) { return true; }
static void get_keyhash(const struct ddsi_serdata *d, struct ddsi_keyhash *hash, bool md5) { memset(hash, 0, sizeof *hash); }
static uint32_t get_size(const struct ddsi_serdata *d) { return ((const raw_data *)d)->size; }
static void free_data(struct ddsi_serdata *d) { dds_free(d); }

static void copy_out(const struct ddsi_serdata *d, size_t offset, size_t size, void *to) {
  memcpy(to, ((const raw_data *)d)->bytes + offset, size);
}

static struct ddsi_serdata *lend(const struct ddsi_serdata *d, size_t offset, size_t size, ddsrt_iovec_t *piece) {
  *piece = (ddsrt_iovec_t){.iov_base = ((raw_data *)d)->bytes + offset, .iov_len = size};
  return ddsi_serdata_ref(d);
}

static void unlend(struct ddsi_serdata *d, const ddsrt_iovec_t *piece) { ddsi_serdata_unref(d); }

static size_t print(const struct ddsi_sertype *type, const struct ddsi_serdata *d, char *to, size_t size) {
  return (size_t)snprintf(to, size, "%u bytes", get_size(d));
}

// Samples are only ever taken as CDR, so the operations on typed ones are absent.
static const struct ddsi_serdata_ops data_ops = {
    .eqkey = same_key, .get_size = get_size, .from_ser = from_fragments, .from_ser_iov = from_pieces,
    .from_keyhash = from_keyhash, .from_sample = from_sample, .to_ser = copy_out, .to_ser_ref = lend,
    .to_ser_unref = unlend, .to_untyped = to_key, .free = free_data, .print = print, .get_keyhash = get_keyhash,
};

static void free_type(struct ddsi_sertype *type) {
  ddsi_sertype_fini(type);
  dds_free(type);
}

// Cyclone compares the names itself, and there is nothing more to a type.
static bool same_type(const struct ddsi_sertype *a, const struct ddsi_sertype *b) { return true; }
static uint32_t hash_type(const struct ddsi_sertype *type) { return 0; }

static const struct ddsi_sertype_ops type_ops = {
    .version = ddsi_sertype_v0, .free = free_type, .equal = same_type, .hash = hash_type,
};

dds_entity_t raw_topic(dds_entity_t participant, const char *name, const char *type_name) {
  struct ddsi_sertype *type = dds_alloc(sizeof *type);
  ddsi_sertype_init_flags(type, type_name, &type_ops, &data_ops, DDSI_SERTYPE_FLAG_TOPICKIND_NO_KEY);
  type->allowed_data_representation = DDS_DATA_REPRESENTATION_FLAG_XCDR1;
  dds_entity_t topic = dds_create_topic_sertype(participant, name, &type, NULL, NULL, NULL);
  if (topic < 0) {
    free_type(type);
  }
  return topic;
}

dds_return_t raw_write(dds_entity_t writer, const unsigned char *bytes, size_t size) {
  return dds_write(writer, &(ddsrt_iovec_t){.iov_base = (void *)bytes, .iov_len = size});
}

raw_sample raw_take(dds_entity_t reader) {
  struct ddsi_serdata *d;
  dds_sample_info_t info;
  if (dds_takecdr(reader, &d, 1, &info, DDS_ANY_STATE) != 1) {
    return (raw_sample){0};
  }
  if (!info.valid_data) {
    ddsi_serdata_unref(d);
    return (raw_sample){0};
  }
  return (raw_sample){d, ((raw_data *)d)->bytes, get_size(d), info.publication_handle};
}

void raw_release(raw_sample sample) { ddsi_serdata_unref(sample.owner); }
