/* Many models on many threads. With the argument "share" they all tick one model too, which is the
 * race that ThreadSanitizer must be seen to catch. */
#include <aesim/aesim.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 8, TEXT = 64 };

#define REQUIRE(condition)                                    \
  do {                                                        \
    if (!(condition)) {                                       \
      fprintf(stderr, "line %d: %s\n", __LINE__, #condition); \
      abort();                                                \
    }                                                         \
  } while (0)

static char** designs;
static aesim_model* shared;

/* Adds up every design's output. */
static void* work(void* sum) {
  const uint8_t zeros[TEXT] = {0};
  for (char** design = designs; *design; ++design) {
    aesim_model* model = NULL;
    REQUIRE(aesim_create(*design, &model) == AESIM_OK);
    aesim_signal signal = 0;
    const int gcm = aesim_find(model, "tag", &signal) == AESIM_OK;
    REQUIRE(gcm || strstr(aesim_message(model), "'tag'"));

    uint8_t out[TEXT], tag[16];
    const aesim_cipher_params params = {NULL, zeros, 16,  zeros,       gcm ? 12 : 0,
                                        NULL, 0,     tag, gcm ? 16 : 0};
    REQUIRE(aesim_encrypt(model, &params, zeros, TEXT, out, NULL) == AESIM_OK);
    for (int i = 0; i < TEXT; ++i) ((unsigned*)sum)[i] += out[i];

    const char* text = NULL;
    REQUIRE(aesim_snapshot(model, &text) == AESIM_OK);
    REQUIRE(aesim_tick_many(model, 5) == AESIM_OK);
    REQUIRE(aesim_restore(model, text) == AESIM_OK);
    aesim_destroy(model);
    if (shared) aesim_tick(shared);
  }
  return NULL;
}

/* threads [share] DESIGN... */
int main(int argc, char** argv) {
  REQUIRE(argc > 1);
  designs = argv + 1;
  if (strcmp(*designs, "share") == 0) REQUIRE(aesim_create(*++designs, &shared) == AESIM_OK);

  static unsigned sums[THREADS + 1][TEXT];
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; ++i) REQUIRE(pthread_create(&threads[i], NULL, work, sums[i]) == 0);
  for (int i = 0; i < THREADS; ++i) REQUIRE(pthread_join(threads[i], NULL) == 0);
  work(sums[THREADS]); /* last, so that the threads race for whatever is made on first use */
  for (int i = 0; i < THREADS; ++i) REQUIRE(memcmp(sums[i], sums[THREADS], sizeof sums[i]) == 0);
  return 0;
}
