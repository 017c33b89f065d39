import { computed, ref, watch } from "vue";
import { listBookings, type BookingQuery } from "../api/bookings";
import { messageOf } from "../api/client";
import type { Booking } from "../api/types";
import { overlaps } from "../lib/spans";
import { bookings, dropUnlisted, generation, receive, savedBookings } from "../stores/bookings";

function matches(booking: Booking, query: BookingQuery): boolean {
  if (!("personId" in query)) return overlaps(booking, query);
  return booking.organiserId === query.personId || booking.attendeeIds.includes(query.personId);
}

export function useBookings(query: () => BookingQuery) {
  const loading = ref(false);
  const error = ref("");
  let latest = 0;

  async function load() {
    const attempt = ++latest;
    const asked = query();
    const known = savedBookings().filter((booking) => matches(booking, asked));
    loading.value = true;
    error.value = "";
    try {
      const listed = await listBookings(asked);
      listed.forEach(receive);
      dropUnlisted(listed, known);
    } catch (reason) {
      if (attempt === latest) error.value = messageOf(reason);
    } finally {
      if (attempt === latest) loading.value = false;
    }
  }

  watch([() => JSON.stringify(query()), generation], load, { immediate: true });

  const found = computed(() => bookings.value.filter((booking) => matches(booking, query())));
  return { bookings: found, loading, error, load };
}
