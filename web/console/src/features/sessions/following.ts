import { useLocation, useNavigate } from "react-router";

/** For after an action: shows the current step, unless the person has gone elsewhere meanwhile. */
export function useToCurrentStep() {
  const navigate = useNavigate();
  const from = useLocation();
  return () => {
    const stayed = location.pathname === from.pathname && location.search === from.search;
    if (stayed) navigate({ search: "" }, { replace: true });
  };
}
