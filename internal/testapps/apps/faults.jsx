// A shop with planted layout, accessibility and load faults (ids that start with "bad-"), and as many
// things that only look like faults ("ok-"). ?fixed mends the wide banner; ?modal and ?tall-modal open a dialog.
import { Badge, Button, Card, Carousel, Checkbox, ConfigProvider, Drawer, Input, Modal, Select, Switch, Table, Tabs, Typography } from "antd";
import { useEffect } from "react";
import { createRoot } from "react-dom/client";

const flags = new URLSearchParams(location.search);
const dot = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='80' height='40'><rect width='80' height='40' fill='teal'/></svg>";
const prose = "Every order is packed by hand and leaves our workshop within two working days. ";

const css = `
body { box-sizing: border-box; margin: 0; padding: 64px 16px 16px; font: 16px/1.5 sans-serif; color: #222 }
section { margin-bottom: 20px }
.top-bar { position: fixed; inset: 0 0 auto; z-index: 5; height: 48px; padding: 0 16px; line-height: 48px; background: #102a43; color: #fff }
.cookie-bar { position: fixed; inset: auto 0 0; z-index: 5; height: 72px; padding: 0 16px; background: #243b53; color: #fff }
.banner { ${flags.has("fixed") ? "max-width" : "width"}: 600px; background: #fde8c8 }
.product { position: relative; max-width: 320px }
.price { position: absolute; top: 0; left: 60px; font-weight: bold }
.summary { width: 200px; height: 36px; overflow: hidden }
.legal { font-size: 9px }
.hint { color: #bbb }
.stepper button { width: 16px; height: 16px; padding: 0; border: 0; font-size: 12px; color: #000 }
.coupon { font-size: 13px }
.sr-only { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0); white-space: nowrap; font-size: 6px; color: #eee }
.skip { position: absolute; left: -9999px }
.parked { position: fixed; top: 0; left: 100%; width: 300px; height: 100%; background: #fff }
.slide { height: 90px; padding: 12px; background: #334e68; color: #fff }
.shelf { overflow: hidden } .shelf > div { display: flex } .shelf p { flex: 0 0 280px; height: 60px; white-space: nowrap }
.photo { background: #fff linear-gradient(#000, #123); color: #fff }
.lone { width: 16px; height: 16px; margin: 12px; padding: 0 }
.sheet { position: fixed; z-index: 9; top: 80px; left: 5%; width: 80%; padding: 12px; background: #fff; box-shadow: 0 0 0 100vmax #0008 }
`;

function Faults() {
  useEffect(() => {
    console.error("cart total is NaN");
    fetch("/api/stock");
  }, []);
  return (
    <>
      <section id="bad-wide" className="banner"><b>Summer sale</b> <span>on all <i>kettles</i> and <i>pots</i></span></section>
      <section className="product"><span>Copper kettle, two litres</span><span id="bad-overlap" className="price">$49.00</span></section>
      <section id="bad-clipped" className="summary">{prose}</section>
      <section id="bad-tiny" className="legal">Prices include tax.</section>
      <section id="bad-contrast" className="hint">Only three left in stock</section>
      <section className="stepper"><button id="bad-tap">-</button><button id="bad-tap-too">+</button></section>
      <section><Input id="bad-zoom" className="coupon" style={{ fontSize: 13 }} aria-label="Coupon" /></section>
      <section><Button id="bad-name" icon={<svg width="14" height="14"><circle cx="7" cy="7" r="6" /></svg>} /></section>
      <section><img id="bad-alt" src={dot} /> <img id="bad-image" src="/missing.png" alt="Kettle" /> <img id="bad-html" src="/?photo.png" alt="Pot" /></section>
    </>
  );
}

function Decoys() {
  const columns = ["Name", "Size", "Colour", "Stock", "Price"].map((title) => ({ title, dataIndex: "cell", width: 200 }));
  return (
    <>
      <a id="ok-skip" className="skip" href="#ok-table">Skip to the table</a>
      <span id="ok-sr" className="sr-only">Words for screen readers alone</span>
      <nav id="ok-parked" className="parked"><a href="/a">Account</a> <a href="/b">Basket</a></nav>
      <Drawer forceRender open={false} title="Filters">{prose}</Drawer>
      <section id="ok-carousel"><Carousel dots={false}>{[1, 2, 3].map((n) => <div key={n}><div className="slide">Offer {n}. {prose}</div></div>)}</Carousel></section>
      <section id="ok-shelf" className="shelf"><div>{[1, 2, 3, 4, 5, 6].map((n) => <p key={n}>A row of cards that peeks in, no. {n}</p>)}</div></section>
      <section id="ok-ellipsis"><Typography.Paragraph ellipsis>{prose.repeat(4)}</Typography.Paragraph></section>
      <section id="ok-clamp"><Typography.Paragraph ellipsis={{ rows: 2 }}>{prose.repeat(9)}</Typography.Paragraph></section>
      <section id="ok-table"><Table pagination={false} scroll={{ x: 1000 }} columns={columns} dataSource={[{ key: 1, cell: "Kettle" }]} /></section>
      <section id="ok-tabs"><Tabs items={["One", "Two"].map((label) => ({ key: label, label, children: prose }))} /></section>
      <section id="ok-inline">Read the <a href="/terms">terms</a>, <a href="/faq">FAQ</a> and <a href="/help">help</a>.<sup>1, 2 and 3</sup></section>
      <section><button id="ok-lone" className="lone" aria-label="Close" /></section>
      <section id="ok-photo" className="photo">White words on a dark picture</section>
      <section><Button id="ok-disabled" disabled>Sold out</Button> <Badge count={5} color="#a00"><Button>Basket</Button></Badge></section>
      <section><img id="ok-decoration" src={dot} alt="" /></section>
      <Card id="ok-form" title="Delivery">
        <Select aria-label="Country" defaultValue="Norway" options={[{ value: "Norway" }]} />
        <p><Checkbox>Gift wrap</Checkbox> <Switch aria-label="Express" /></p>
        <Input aria-label="Street" allowClear />
      </Card>
    </>
  );
}

function App() {
  return (
    <ConfigProvider theme={{ token: { fontSize: 16, colorPrimary: "#0b57d0" } }}>
      <style>{css}</style>
      <header id="ok-header" className="top-bar">Kettle &amp; Co</header>
      <Faults />
      <Decoys />
      <Button id="bad-covered" type="primary">Check out</Button>
      <div id="cookies" className="cookie-bar">We use cookies.</div>
      <Modal open={flags.has("modal")} title="Terms">{prose.repeat(60)}</Modal>
      {flags.has("tall-modal") && (
        <div id="bad-modal" className="sheet" role="dialog" aria-modal="true" aria-label="Terms"><p>{prose.repeat(90)}</p><Button>Accept</Button></div>
      )}
    </ConfigProvider>
  );
}

createRoot(document.getElementById("root")).render(<App />);
