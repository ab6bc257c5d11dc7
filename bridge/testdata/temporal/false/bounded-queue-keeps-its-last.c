// ltl: G ("q.count == SIZE" -> F "q.count == 0")
#define SIZE 4
struct queue { int slot[SIZE], head, count; } q;
void put(struct queue *q, int x) {
  q->slot[(q->head + q->count) % SIZE] = x;
  q->count++;
}
int get(struct queue *q) {
  int x = q->slot[q->head];
  q->head = (q->head + 1) % SIZE;
  q->count--;
  return x;
}
int main(void) {
  for (;;) {
    if (q.count < SIZE) put(&q, __VERIFIER_nondet_int());
    else while (q.count > 1) get(&q);
  }
}
