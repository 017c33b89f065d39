import { Navigate, useSearchParams } from "react-router";
import { Logo } from "../components/Logo";
import { returnPath } from "./returnPath";
import { useSession } from "./SessionProvider";
import { SignInForm } from "./SignInForm";
import "./SignInPage.css";

export function SignInPage() {
  const { user, signIn } = useSession();
  const [params] = useSearchParams();
  if (user) return <Navigate replace to={returnPath(params.get("next"))} />;

  return (
    <main className="sign-in">
      <title>Sign in - Team Tasks</title>
      <Logo />
      <div className="panel padded stack">
        <h1>Sign in</h1>
        <SignInForm onSignIn={signIn} />
      </div>
    </main>
  );
}
