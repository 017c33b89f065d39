import { shallowRef } from "vue";
import type { Slot } from "../api/types";

type OpenDialog =
  { kind: "create"; slot: Slot } | { kind: "details" | "edit" | "cancel"; bookingId: number };

export const dialog = shallowRef<OpenDialog>();

export function openNewBooking(slot: Slot) {
  dialog.value = { kind: "create", slot };
}

export function openBooking(bookingId: number, kind: "details" | "edit" | "cancel" = "details") {
  dialog.value = { kind, bookingId };
}

export function closeDialog() {
  dialog.value = undefined;
}
