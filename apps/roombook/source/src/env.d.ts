// For tools that run plain tsc. vue-tsc reads the components themselves.
declare module "*.vue" {
  const component: import("vue").Component;
  export default component;
}
