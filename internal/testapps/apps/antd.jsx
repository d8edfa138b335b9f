// An order form of antd widgets. window.state holds what the app itself believes.
import {
  App, Breadcrumb, Button, Checkbox, Collapse, DatePicker, Dropdown, Form, Input, InputNumber, Menu, Modal,
  Pagination, Radio, Rate, Select, Slider, Switch, Table, Tabs,
} from "antd";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const cities = Array.from({ length: 200 }, (_, i) => ({ value: `c${i}`, label: `City ${String(i).padStart(3, "0")}` }));
const choices = (...labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const state = (window.state = { saved: 0, confirmed: 0, deleted: [] });

function OrderForm() {
  const { message } = App.useApp();
  const save = () => {
    state.saved++;
    message.success("Order saved");
  };
  const remember = (changed) => Object.assign(state, changed, changed.date && { date: changed.date.format("YYYY-MM-DD") });
  return (
    <Form layout="vertical" onValuesChange={remember} onFinish={save}>
      <Form.Item label="Name" name="name" rules={[{ required: true, message: "Name is required" }]}><Input /></Form.Item>
      <Form.Item label="Password" name="password"><Input.Password /></Form.Item>
      <Form.Item label="City" name="city"><Select showSearch={{ optionFilterProp: "label" }} options={cities} /></Form.Item>
      <Form.Item label="Depot" name="depot"><Select options={cities} /></Form.Item>
      <Form.Item label="Extras" name="extras"><Select mode="multiple" options={choices("Gift wrap", "Insurance", "Express")} /></Form.Item>
      <Form.Item label="Date" name="date"><DatePicker /></Form.Item>
      <Form.Item label="Quantity" name="quantity"><InputNumber min={1} max={10} /></Form.Item>
      <Form.Item label="Size" name="size"><Radio.Group optionType="button" options={choices("Small", "Medium", "Large")} /></Form.Item>
      <Form.Item label="Urgent" name="urgent"><Switch /></Form.Item>
      <Form.Item label="Notes" name="notes"><Input.TextArea /></Form.Item>
      <Form.Item label="Priority" name="priority"><Slider ariaLabelForHandle="Priority" /></Form.Item>
      <Form.Item label="Rating" name="rating"><Rate /></Form.Item>
      <Form.Item name="terms" valuePropName="checked"><Checkbox>I agree</Checkbox></Form.Item>
      <Button type="primary" htmlType="submit">Save</Button>
    </Form>
  );
}

function Confirmation() {
  const [open, setOpen] = useState(false);
  const confirm = () => {
    state.confirmed++;
    setOpen(false);
  };
  return (
    <>
      <Button onClick={() => setOpen(true)}>Open modal</Button>
      <Modal title="Confirm order" open={open} onOk={confirm} onCancel={() => setOpen(false)}>
        <p>This cannot be undone.</p>
        <Select aria-label="Reason" style={{ width: 200 }} options={choices("Gift", "Business")} onChange={(reason) => (state.reason = reason)} />
      </Modal>
    </>
  );
}

function Customers() {
  const columns = [
    { title: "Customer", dataIndex: "key", sorter: (a, b) => a.key.localeCompare(b.key) },
    { title: "Actions", render: (_, row) => <Button onClick={() => state.deleted.push(row.key)}>Delete</Button> },
  ];
  return <Table rowSelection={{}} columns={columns} dataSource={["Cy", "Ada", "Bob"].map((key) => ({ key }))} pagination={false} />;
}

const items = (...labels) => labels.map((label) => ({ key: label, label }));
const panels = (...labels) => items(...labels).map((item) => ({ ...item, children: `About ${item.label}` }));

createRoot(document.getElementById("root")).render(
  <App style={{ maxWidth: 720, margin: "auto" }}>
    <Menu mode="horizontal" items={items("Orders", "Stock")} />
    <Breadcrumb items={[{ title: "Home", href: "#home" }, { title: "New order" }]} />
    <h1>New order</h1>
    <Confirmation />
    <Dropdown trigger={["click"]} menu={{ items: items("Export", "Print"), onClick: ({ key }) => (state.more = key) }}>
      <Button>More</Button>
    </Dropdown>
    <OrderForm />
    <Customers />
    <Pagination total={50} />
    <Tabs items={panels("Shipping", "Returns")} />
    <Collapse items={panels("Warranty", "Privacy")} />
  </App>,
);
