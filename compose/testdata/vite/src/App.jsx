import { useState } from "react";

export default function App() {
  const [count, setCount] = useState(0);
  return (
    <main style={{ height: 1000, background: "rgb(0, 120, 200)" }}>
      <button onClick={() => setCount(count + 1)}>Before {count}</button>
    </main>
  );
}
