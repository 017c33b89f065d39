import { createRouter, createWebHistory } from "vue-router";
import AgendaPage from "./agenda/AgendaPage.vue";
import SignInPage from "./auth/SignInPage.vue";
import CalendarPage from "./calendar/CalendarPage.vue";
import AppLayout from "./layout/AppLayout.vue";
import NotFoundPage from "./layout/NotFoundPage.vue";
import RoomsPage from "./rooms/RoomsPage.vue";
import SettingsPage from "./settings/SettingsPage.vue";

export const router = createRouter({
  history: createWebHistory(),
  routes: [
    { path: "/sign-in", component: SignInPage, meta: { title: "Sign in" } },
    {
      path: "/",
      component: AppLayout,
      children: [
        { path: "", component: CalendarPage, meta: { title: "Calendar" } },
        { path: "rooms", component: RoomsPage, meta: { title: "Rooms" } },
        { path: "bookings", component: AgendaPage, meta: { title: "My bookings" } },
        { path: "settings", component: SettingsPage, meta: { title: "Settings" } },
        { path: ":rest(.+)", component: NotFoundPage, meta: { title: "Page not found" } },
      ],
    },
  ],
});

router.afterEach((to) => {
  document.title = `${to.meta.title} · Roombook`;
});
